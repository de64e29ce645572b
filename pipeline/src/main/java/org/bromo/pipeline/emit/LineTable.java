package org.bromo.pipeline.emit;

import java.util.List;
import org.bromo.pipeline.ir.SourceLine;
import org.bromo.pipeline.ir.Value;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;

/** Writes a method's line table, with one entry for each change of line. */
final class LineTable {
    /** A class file numbers its lines in 16 bits. */
    private static final int MAX_LINE = 0xffff;

    private final MethodVisitor code;
    private int current;

    LineTable(MethodVisitor code) {
        this.code = code;
    }

    /**
     * A class can name only one source file. This takes the file of the last instruction that has a line, since that is
     * in the shader's main function.
     */
    static void nameSource(ClassWriter writer, List<Value> values) {
        for (Value value : values.reversed()) {
            if (value.line != null) {
                writer.visitSource(fileOf(value.line), null);
                return;
            }
        }
    }

    /** Returns the name of a line's file, with its start cut off if it might not fit in a class file. */
    static String fileOf(SourceLine line) {
        return line.file().substring(Math.max(line.file().length() - 1000, 0));
    }

    void mark(@Nullable SourceLine line) {
        int number = line == null || line.line() > MAX_LINE ? 0 : Math.max(line.line(), 0);
        if (number != current) {
            Label label = new Label();
            code.visitLabel(label);
            code.visitLineNumber(number, label);
            current = number;
        }
    }
}
