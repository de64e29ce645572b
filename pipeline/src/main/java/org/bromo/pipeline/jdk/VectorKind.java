package org.bromo.pipeline.jdk;

/** The kinds of value that a local of a vector loop can hold. Each has a field of its name in {@link VectorClasses}. */
public enum VectorKind {
    INTS("jdk/incubator/vector/IntVector", "java/lang/Integer", "INT_SPECIES"),
    FLOATS("jdk/incubator/vector/FloatVector", "java/lang/Float", "FLOAT_SPECIES"),
    LONGS("jdk/incubator/vector/LongVector", "java/lang/Long", "LONG_SPECIES"),
    DOUBLES("jdk/incubator/vector/DoubleVector", "java/lang/Double", "DOUBLE_SPECIES"),
    INT_MASK(INTS),
    FLOAT_MASK(FLOATS),
    LONG_MASK(LONGS),
    DOUBLE_MASK(DOUBLES);

    private static final VectorKind[] ALL = values();
    private static final int ELEMENT_TYPES = 4;

    final String className;

    /** The class that boxes an element. */
    final String boxName;

    /** The field of {@link VectorClasses} that holds the species. */
    final String speciesName;

    VectorKind(String className, String boxName, String speciesName) {
        this.className = className;
        this.boxName = boxName;
        this.speciesName = speciesName;
    }

    VectorKind(VectorKind elements) {
        this("jdk/incubator/vector/VectorMask", elements.boxName, elements.speciesName);
    }

    public static VectorKind of(boolean floating, boolean wide) {
        return ALL[(wide ? 2 : 0) + (floating ? 1 : 0)];
    }

    public boolean isWide() {
        return ordinal() % ELEMENT_TYPES >= 2;
    }

    public boolean isMask() {
        return ordinal() >= ELEMENT_TYPES;
    }

    public VectorKind mask() {
        return ALL[ELEMENT_TYPES + ordinal() % ELEMENT_TYPES];
    }
}
