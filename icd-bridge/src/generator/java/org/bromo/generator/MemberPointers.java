package org.bromo.generator;

import java.lang.reflect.Method;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.bromo.generator.StructLayout.Kind;
import org.bromo.generator.StructLayout.Member;
import org.bromo.generator.StructLayout.Shape;
import org.jspecify.annotations.Nullable;
import org.lwjgl.system.CustomBuffer;
import org.lwjgl.system.NativeType;
import org.lwjgl.system.Struct;

/**
 * Finds out from LWJGL what a structure's pointer leads to. LWJGL states no lengths, but its getters obey them: in a
 * structure whose members all differ, the size of the buffer that a getter returns shows which member is the length.
 */
final class MemberPointers {
    /** The getters only wrap this address, and never read it. */
    private static final long SOME_ADDRESS = 4096;

    private MemberPointers() {}

    /** Returns a member's C type, as far as LWJGL names it. */
    static String cType(StructLayout layout, Member member) {
        Method getter = getter(layout, member);
        NativeType type = getter.getAnnotation(NativeType.class);
        return type != null ? type.value() : getter.getReturnType().getSimpleName();
    }

    /** The count is an expression in which {@code from} is the structure's address. */
    static Pointer of(StructLayout layout, Member member) {
        String cType = cType(layout, member);
        int bytes =
                member.kind() == Kind.STRUCT ? StructLayout.of(member.struct()).size() : member.kind().bytes;
        Pointer unknown = new Pointer(cType, member.shape() == Shape.POINTER ? bytes : 0, null);
        Method getter = getter(layout, member);
        if (member.shape() != Shape.POINTER || getter.getParameterCount() > 0 || unknown.isString()) {
            return unknown;
        }
        try {
            Object target = getter.invoke(
                    getter.getDeclaringClass().getConstructor(ByteBuffer.class).newInstance(probe(layout)));
            if (target instanceof Struct) {
                return new Pointer(cType, bytes, "1");
            }
            int elements = target instanceof Buffer plain ? plain.capacity() : ((CustomBuffer<?>) target).capacity();
            return new Pointer(cType, bytes, countOf(layout, elements, bytes));
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(layout.name() + "." + member.name(), e);
        }
    }

    private static Method getter(StructLayout layout, Member member) {
        try {
            return Arrays.stream(
                            Class.forName("org.lwjgl.vulkan." + layout.name()).getMethods())
                    .filter(method -> method.getName().equals(member.name()) && StructLayout.isGetter(method))
                    .findFirst()
                    .orElseThrow();
        } catch (ClassNotFoundException e) {
            throw new IllegalArgumentException(e);
        }
    }

    private static int probeValue(Member member) {
        return 4096 + 4 * member.offset();
    }

    private static ByteBuffer probe(StructLayout layout) {
        ByteBuffer bytes = ByteBuffer.allocateDirect(layout.size()).order(ByteOrder.nativeOrder());
        for (Member member : layout.members()) {
            if (member.shape() == Shape.POINTER) {
                bytes.putLong(member.offset(), SOME_ADDRESS);
            } else if (isNumber(member)) {
                bytes.putInt(member.offset(), probeValue(member));
            }
        }
        return bytes;
    }

    private static boolean isNumber(Member member) {
        return member.shape() == Shape.VALUE && (member.kind() == Kind.INT || member.kind() == Kind.LONG);
    }

    /** A length counts either elements or, as that of SPIR-V does, bytes. */
    private static @Nullable String countOf(StructLayout layout, int elements, int elementBytes) {
        for (Member member : layout.members()) {
            String value = "*(const uint%d_t *)(from + %d)".formatted(Byte.SIZE * member.kind().bytes, member.offset());
            if (isNumber(member) && probeValue(member) == elements) {
                return value;
            }
            if (isNumber(member) && probeValue(member) == elements * elementBytes) {
                return value + " / " + elementBytes;
            }
        }
        return elements == 1 ? "1" : null;
    }
}
