package org.bromo.pipeline.ir;

/** The line of source text that an instruction comes from. */
public record SourceLine(String file, int line) {
    @Override
    public String toString() {
        return file + ":" + line;
    }
}
