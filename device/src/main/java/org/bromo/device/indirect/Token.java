package org.bromo.device.indirect;

/** One step of a sequence (Vulkan, "Tokenized Command Processing"). Its data may be garbage. */
interface Token {
    /** The size of the token's data. */
    int bytes();

    /** Carries out the token whose data lie at that host address, and returns whether the sequence can go on. */
    boolean run(Sequencer sequencer, long data);
}
