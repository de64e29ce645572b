package org.bromo.pipeline.host;

/** Builds of one rendering version give the same bytes for the same commands. docs/triage.md says when it grows. */
public final class RenderingVersion {
    public static final int CURRENT = 3;

    public static final String RELEASE = "0.1.0";

    /** The text that {@code bromo --version} and {@code driverInfo} show. */
    public static final String DESCRIPTION = "Bromo " + RELEASE + ", rendering version " + CURRENT;

    private RenderingVersion() {}
}
