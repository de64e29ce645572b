package org.bromo.generator;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.OptionalInt;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.lwjgl.PointerBuffer;
import org.lwjgl.system.Struct;
import org.lwjgl.system.StructBuffer;

/**
 * The layout of a Vulkan structure on this machine, as LWJGL computes it.
 *
 * @param type the structure's {@code sType}, if it has one of its own
 */
record StructLayout(String name, int size, OptionalInt type, List<Member> members) {
    private static final Pattern POINTER_NAME = Pattern.compile("pp?[A-Z].*");
    private static final Map<Class<?>, Kind> SCALARS = Map.of(
            byte.class, Kind.BYTE,
            short.class, Kind.SHORT,
            int.class, Kind.INT,
            boolean.class, Kind.BOOLEAN,
            float.class, Kind.FLOAT);
    private static final Map<Class<?>, Kind> ELEMENTS = Map.of(
            ByteBuffer.class, Kind.BYTE,
            ShortBuffer.class, Kind.SHORT,
            IntBuffer.class, Kind.INT,
            FloatBuffer.class, Kind.FLOAT,
            LongBuffer.class, Kind.LONG,
            PointerBuffer.class, Kind.LONG);

    /** What a member holds, or what the elements behind it are. Handles, sizes and opaque pointers are longs. */
    enum Kind {
        BYTE(1),
        SHORT(2),
        INT(4),
        BOOLEAN(4),
        FLOAT(4),
        LONG(8),
        STRUCT(0);

        final int bytes;

        Kind(int bytes) {
            this.bytes = bytes;
        }
    }

    enum Shape {
        VALUE,
        ARRAY,
        POINTER
    }

    /** One member. {@code struct} names the member's structure, and is empty unless its kind is {@link Kind#STRUCT}. */
    record Member(String name, int offset, Kind kind, Shape shape, String struct) {}

    static boolean isPointerName(String name) {
        return POINTER_NAME.matcher(name).matches();
    }

    /** Returns the kind of the elements in one of LWJGL's buffers, or null for any other type. */
    static @Nullable Kind elementsOf(Class<?> buffer) {
        return ELEMENTS.get(buffer);
    }

    static StructLayout of(String name) {
        try {
            Class<?> struct = Class.forName("org.lwjgl.vulkan." + name);
            int size = struct.getField("SIZEOF").getInt(null);
            return new StructLayout(name, size, defaultType(struct, size), members(struct));
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException("LWJGL has no structure " + name, e);
        }
    }

    boolean isUnion() {
        return members.size() > 1 && members.getLast().offset() == 0;
    }

    Member member(String memberName) {
        return members.stream()
                .filter(member -> member.name().equals(memberName))
                .findFirst()
                .orElseThrow(() -> new NoSuchElementException(name + " has no member " + memberName));
    }

    private static OptionalInt defaultType(Class<?> struct, int size) throws ReflectiveOperationException {
        if (Arrays.stream(struct.getMethods()).noneMatch(m -> m.getName().equals("sType$Default"))) {
            return OptionalInt.empty();
        }
        Object instance = struct.getConstructor(ByteBuffer.class).newInstance(ByteBuffer.allocateDirect(size));
        struct.getMethod("sType$Default").invoke(instance);
        return OptionalInt.of((int) struct.getMethod("sType").invoke(instance));
    }

    /** LWJGL keeps each member's offset in a constant that is named as its getter, in capitals. */
    private static List<Member> members(Class<?> struct) throws IllegalAccessException {
        List<Member> members = new ArrayList<>();
        for (Method getter : struct.getMethods()) {
            if (!isGetter(getter) || getter.getName().equals("address")) {
                continue;
            }
            // LWJGL calls a member address$ where its own method address is in the way, and so do the views.
            String constant = getter.getName().replace("$", "").toUpperCase(Locale.ROOT);
            for (Field field : struct.getFields()) {
                if (field.getName().equals(constant) && !constant.equals("SIZEOF")) {
                    members.add(member(getter.getName(), field.getInt(null), getter.getReturnType()));
                }
            }
        }
        members.sort(Comparator.comparingInt(Member::offset).thenComparing(Member::name));
        return members;
    }

    /** Where a structure does not say how many elements a pointer has, the getter asks for that number. */
    static boolean isGetter(Method method) {
        boolean asksCapacity = ELEMENTS.containsKey(method.getReturnType()) && method.getParameterCount() == 1;
        return (method.getParameterCount() == 0 || asksCapacity)
                && !Modifier.isStatic(method.getModifiers())
                && !method.isBridge();
    }

    private static Member member(String name, int offset, Class<?> type) {
        boolean pointer = isPointerName(name);
        Shape elements = pointer ? Shape.POINTER : Shape.ARRAY;
        if (name.equals("pNext")) {
            return new Member(name, offset, Kind.LONG, Shape.VALUE, "");
        }
        if (StructBuffer.class.isAssignableFrom(type)) {
            return new Member(
                    name,
                    offset,
                    Kind.STRUCT,
                    elements,
                    type.getEnclosingClass().getSimpleName());
        }
        if (Struct.class.isAssignableFrom(type)) {
            return new Member(name, offset, Kind.STRUCT, pointer ? Shape.POINTER : Shape.VALUE, type.getSimpleName());
        }
        if (ELEMENTS.containsKey(type)) {
            return new Member(name, offset, ELEMENTS.get(type), elements, "");
        }
        return new Member(name, offset, SCALARS.getOrDefault(type, Kind.LONG), Shape.VALUE, "");
    }
}
