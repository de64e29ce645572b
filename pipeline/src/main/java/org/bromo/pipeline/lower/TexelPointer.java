package org.bromo.pipeline.lower;

/** Points to a texel, for atomic operations alone. */
final class TexelPointer extends Pointer {
    private final Place.Address address;

    TexelPointer(Lowering l, DataType type, Place.Address address) {
        super(l, type);
        this.address = address;
    }

    @Override
    Place.Address address() {
        return address;
    }
}
