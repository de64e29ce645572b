package org.bromo.pipeline.ir;

/** Where an instruction comes from. */
public record SourceLine(String file, int line) {
    @Override
    public String toString() {
        return file + ":" + line;
    }
}
