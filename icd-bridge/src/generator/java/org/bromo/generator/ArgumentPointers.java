package org.bromo.generator;

import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.List;
import org.bromo.generator.StructLayout.Kind;
import org.jspecify.annotations.Nullable;
import org.lwjgl.system.Struct;
import org.lwjgl.system.StructBuffer;

/**
 * Finds out from LWJGL what a command's pointer leads to. Its typed methods leave out the lengths of arrays, so an
 * array's length is the nearest earlier parameter that they lack.
 */
final class ArgumentPointers {
    private ArgumentPointers() {}

    static Pointer of(Signature signature, int index) {
        List<String> names = signature.parameterNames();
        String name = names.get(index);
        List<Parameter> forms = forms(signature, name);
        String cType = Signature.nativeType(forms.getFirst());
        String length = null;
        for (String earlier : names.subList(0, index)) {
            length = forms(signature, earlier).isEmpty() ? earlier : length;
        }
        for (Parameter form : forms) {
            if (StructBuffer.class.isAssignableFrom(form.getType())) {
                return new Pointer(cType, sizeOf(form.getType().getEnclosingClass()), length);
            }
        }
        if (Struct.class.isAssignableFrom(forms.getFirst().getType())) {
            return new Pointer(cType, sizeOf(forms.getFirst().getType()), "1");
        }
        // Without a length, only a name in the singular makes sure that there is just one element.
        boolean isSingle = !name.matches("pData|.*[^s]s");
        return new Pointer(cType, elementBytes(cType, forms), length != null ? length : isSingle ? "1" : null);
    }

    /** Returns a parameter's C type. LWJGL names none for the length of an array. */
    static String cType(Signature signature, String name) {
        List<Parameter> forms = forms(signature, name);
        return forms.isEmpty()
                ? "uint32_t"
                : Signature.nativeType(forms.getFirst()).split(" ", 2)[0];
    }

    static boolean isStruct(Pointer pointer) {
        try {
            return Struct.class.isAssignableFrom(Class.forName("org.lwjgl.vulkan." + pointer.elementType()));
        } catch (ClassNotFoundException e) {
            return false;
        }
    }

    private static int sizeOf(@Nullable Class<?> struct) {
        return struct == null ? 0 : StructLayout.of(struct.getSimpleName()).size();
    }

    private static int elementBytes(String cType, List<Parameter> forms) {
        if (cType.matches("void (const )?\\*")) {
            return 1;
        }
        for (Parameter form : forms) {
            Kind kind = StructLayout.elementsOf(form.getType());
            if (kind != null) {
                return kind.bytes;
            }
        }
        return 0;
    }

    /** Returns the parameter of that name in each typed method that has one. */
    private static List<Parameter> forms(Signature signature, String name) {
        List<Parameter> forms = new ArrayList<>();
        for (Method typed : signature.typed()) {
            int index = ClassFiles.parameterNames(typed).indexOf(name);
            if (index >= 0 && typed.getDeclaringClass() == signature.raw().getDeclaringClass()) {
                forms.add(typed.getParameters()[index]);
            }
        }
        return forms;
    }
}
