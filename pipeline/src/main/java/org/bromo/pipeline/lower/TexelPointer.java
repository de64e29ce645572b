package org.bromo.pipeline.lower;

/** Points to a texel, for atomic operations alone. */
final class TexelPointer extends Pointer {
    private final MemoryPlace.Address address;

    TexelPointer(Lowering l, DataType type, MemoryPlace.Address address) {
        super(l, type);
        this.address = address;
    }

    @Override
    MemoryPlace.Address address() {
        return address;
    }
}
