package org.bromo.pipeline.emit;

/**
 * The internal names of the classes of {@code runtime} and {@code ir} that generated code uses. They are constant
 * strings, so that javac joins the descriptors that contain them, and so that naming a class does not load it.
 */
final class ClassNames {
    private static final String RUNTIME = "org/bromo/pipeline/runtime/";
    private static final String IR = "org/bromo/pipeline/ir/";

    static final String ATOMIC_UPDATES = RUNTIME + "AtomicUpdates";
    static final String BATCH_SPLITTER = RUNTIME + "BatchSplitter";
    static final String CALL_RUNNER = RUNTIME + "CallRunner";
    static final String CHECKED_ACCESS = RUNTIME + "CheckedAccess";
    static final String CROSS_LANE = RUNTIME + "CrossLane";
    static final String GATHER = RUNTIME + "Gather";
    static final String GROUP_RUNNER = RUNTIME + "GroupRunner";
    static final String LIVE_LANES = RUNTIME + "LiveLanes";
    static final String LOOK_UPS = RUNTIME + "LookUps";
    static final String QUAD_SOURCES = RUNTIME + "CrossLane$QuadSources";
    static final String REGISTER_FILE = RUNTIME + "RegisterFile";
    static final String ROUTINE_CODE = RUNTIME + "RoutineCode";
    static final String SCALAR_OPS = RUNTIME + "ScalarOps";
    static final String SCATTER = RUNTIME + "Scatter";
    static final String VECTOR_KERNEL = RUNTIME + "VectorKernel";
    static final String VECTOR_LOOP = RUNTIME + "VectorLoop";
    static final String WATCHDOG = RUNTIME + "Watchdog";

    static final String ARITHMETIC = IR + "Arithmetic";

    // These are the descriptors of the types that generated code passes most often.
    static final String OBJECT_TYPE = "Ljava/lang/Object;";
    static final String LIVE_LANES_TYPE = "L" + LIVE_LANES + ";";
    static final String REGISTER_FILE_TYPE = "L" + REGISTER_FILE + ";";
    static final String ROUTINE_CODE_TYPE = "L" + ROUTINE_CODE + ";";

    private ClassNames() {}
}
