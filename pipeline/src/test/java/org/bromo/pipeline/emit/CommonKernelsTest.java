package org.bromo.pipeline.emit;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.jdk.Cpu;
import org.bromo.pipeline.jdk.VectorModule;
import org.bromo.pipeline.runtime.RegisterFile;
import org.bromo.pipeline.schedule.Fusion;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommonKernelsTest {
    private static final int FIRST = 16;
    private static final int END = FIRST + 80;

    @Test
    void eachHasTheNameThatRoutinesCallAndLoopsThatAgree() throws ReflectiveOperationException {
        VectorModule.require();
        GeneratedClasses loader = new GeneratedClasses(getClass().getClassLoader());
        for (Map.Entry<String, byte[]> file : CommonKernels.classFiles().entrySet()) {
            String name = file.getKey().replace(".class", "");
            int split = name.lastIndexOf('_');
            Op op = Op.valueOf(name.substring(Jvm.KERNELS.length(), split));
            char[] signature = name.substring(split + 1).toCharArray();
            assertEquals(
                    name.replace('/', '.'),
                    Kernel.vectorKernel(op, signature, Cpu.VECTOR_LANES)
                            .getClass()
                            .getName());

            loader.add(name, file.getValue());
            Object kernel = loader.instantiate(name, Object.class);
            long[] plain = results(kernel, KernelEmitter.PLAIN, op, signature);
            assertFalse(Arrays.stream(plain).allMatch(bits -> bits == 12345), name);
            assertArrayEquals(plain, results(kernel, KernelEmitter.VECTORS, op, signature), name);
            assertArrayEquals(
                    plain,
                    results(unrolled(op, signature, Cpu.VECTOR_LANES), KernelEmitter.VECTORS, op, signature),
                    name);
        }
    }

    @ParameterizedTest
    @CsvSource({"ADD, JJj", "MUL, DDD", "FMA, DDdD", "CONVERT, DI", "CONVERT, IJ", "LT, IDd", "ADD, ILi"})
    void theUnrolledLoopOfAWideOrIndexedKernelAgreesWithThePlainOne(Op op, String letters)
            throws ReflectiveOperationException {
        VectorModule.require();
        char[] signature = letters.toCharArray();
        Object kernel = unrolled(op, signature, Fusion.wideLanes(Cpu.VECTOR_LANES));
        long[] plain = results(kernel, KernelEmitter.PLAIN, op, signature);
        assertTrue(Arrays.stream(plain).distinct().count() > 1);
        assertArrayEquals(plain, results(kernel, KernelEmitter.VECTORS, op, signature));
    }

    private static Object unrolled(Op op, char[] signature, int lanes) {
        GeneratedClasses loader = new GeneratedClasses(CommonKernelsTest.class.getClassLoader());
        loader.add("Unrolled", KernelEmitter.vectorKernel("Unrolled", op, signature, lanes, /* unrolls= */ true));
        return loader.instantiate("Unrolled", Object.class);
    }

    private static long[] results(Object kernel, String loop, Op op, char[] signature)
            throws ReflectiveOperationException {
        RegisterFile registers = new RegisterFile();
        List<Object> arguments = new ArrayList<>(List.of(registers));
        for (int number = 0; number < signature.length; number++) {
            int[] ints = registers.ints(new Port("operand", Type.I32, true, number));
            float[] floats = registers.floats(new Port("operand", Type.F32, true, number));
            long[] longs = registers.longs(new Port("operand", Type.I64, true, number));
            double[] doubles = registers.doubles(new Port("operand", Type.F64, true, number));
            registers.uniforms[number] = Double.doubleToLongBits(number / 2.0);
            boolean chooses = op == Op.SELECT && number == 1;
            for (int lane = FIRST; lane < END; lane++) {
                ints[lane] = number == 0 ? 12345 : chooses ? -(lane & 1) : lane * (2 * number + 1) % 11 - 4;
                floats[lane] = number == 0 ? Float.intBitsToFloat(12345) : ints[lane] / 2f;
                longs[lane] = ints[lane];
                doubles[lane] = floats[lane];
            }
            arguments.add(
                    switch (signature[number]) {
                        case 'f' -> Float.floatToIntBits(number / 2f);
                        case 'i' -> chooses ? -1 : number;
                        default -> number;
                    });
        }
        arguments.addAll(Collections.nCopies(4 - signature.length, 0));
        arguments.addAll(List.of(FIRST, END));
        for (Method method : kernel.getClass().getMethods()) {
            if (method.getName().equals(loop)) {
                method.invoke(kernel, arguments.toArray());
            }
        }
        return IntStream.range(FIRST, END)
                .mapToLong(lane -> switch (signature[0]) {
                    case 'F' -> Float.floatToIntBits(registers.floats[0][lane]);
                    case 'D' -> Double.doubleToLongBits(registers.doubles[0][lane]);
                    case 'J' -> registers.longs[0][lane];
                    default -> registers.ints[0][lane];
                })
                .toArray();
    }
}
