package org.bromo.pipeline.passes;

import static org.bromo.pipeline.passes.Programs.*;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Program;
import org.bromo.pipeline.ir.SourceLine;
import org.bromo.pipeline.ir.Space;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.jit.Routine;
import org.bromo.pipeline.runtime.RegisterFile;
import org.junit.jupiter.api.Test;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.LineNumberNode;

class SourceLinesTest {
    private static void line(Builder b, int number) {
        b.setLine(new SourceLine("blur.comp", number));
    }

    /** Line 12 is hoisted, 13 loses its guard, 14 is folded into other operations, and 15 has its offset split. */
    private static Value blur(Builder b) {
        line(b, 11);
        return sum(b, b.input(N), i -> {
            line(b, 12);
            Value invariant = b.neg(b.input(X));
            line(b, 13);
            Value chosen = when(b, b.lt(i, b.input(X)), () -> b.abs(b.sub(i, invariant)));
            line(b, 14);
            Value quotient = b.div(chosen, b.i32(4));
            line(b, 15);
            return b.load(Type.I32, buffer(b, Space.GLOBAL), b.add(quotient, i));
        });
    }

    private static Set<Integer> lines(Program program, Op op) {
        return all(op, program.body).stream().map(value -> value.line.line()).collect(Collectors.toSet());
    }

    @Test
    void instructionsKeepTheirLinesWhenPassesMoveOrRewriteThem() {
        Program program = optimised(SourceLinesTest::blur);
        assertEquals(Set.of(12), lines(program, Op.NEG));
        assertEquals(Set.of(13), lines(program, Op.ABS));
        assertEquals(Set.of(14), lines(program, Op.SAR));
        assertEquals(Set.of(15), lines(program, Op.LOAD));
        assertTrue(program.instructions().stream().allMatch(value -> value.line != null));
    }

    @Test
    void theLineTablesOfBothFormsNameTheFileAndEachChangeOfLine() {
        Set<Integer> kernels = new TreeSet<>();
        Set<Integer> fused = new TreeSet<>();
        for (byte[] file :
                Routine.compile(program(SourceLinesTest::blur), FUSED).classFiles()) {
            ClassNode node = new ClassNode();
            new ClassReader(file).accept(node, 0);
            assertEquals("blur.comp", node.sourceFile);
            node.methods.forEach(method -> {
                int previous = 0;
                for (var instruction : method.instructions) {
                    if (instruction instanceof LineNumberNode entry) {
                        assertNotEquals(previous, entry.line);
                        previous = entry.line;
                        (node.superName.endsWith("VectorLoop") ? fused : kernels).add(entry.line);
                    }
                }
            });
        }
        // A fusion group is one call, on its first line, and line 14 is in the middle of one.
        assertEquals(Set.of(11, 12, 13, 15), kernels);
        assertTrue(fused.containsAll(Set.of(12, 13, 14)));
    }

    @Test
    void aStackTraceNamesTheLineOfTheShader() {
        Routine routine = Routine.compile(program(SourceLinesTest::blur), KERNELS);
        // The first instruction that reads this register is on line 12.
        RegisterFile registers = new RegisterFile();
        registers.ints[X.number()] = new int[1];
        registers.activate(LANES);
        Throwable fault = assertThrows(IndexOutOfBoundsException.class, () -> routine.run(registers));
        String trace = Arrays.toString(fault.getStackTrace());
        assertTrue(trace.contains("(blur.comp:12)"), trace);
    }
}
