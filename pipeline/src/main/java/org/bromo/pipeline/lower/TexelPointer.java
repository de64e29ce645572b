package org.bromo.pipeline.lower;

/** A pointer to a texel, which only atomic operations can use. */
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
