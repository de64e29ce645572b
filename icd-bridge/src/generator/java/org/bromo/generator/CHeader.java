package org.bromo.generator;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.bromo.generator.StructLayout.Kind;
import org.bromo.generator.StructLayout.Member;
import org.bromo.generator.StructLayout.Shape;

/**
 * Writes the part of vulkan.h that the driver's C code mentions. Enumerations and flags are 32-bit words, and handles
 * are 64-bit ones.
 */
final class CHeader {
    private static final Pattern COMMENT = Pattern.compile("/\\*.*?\\*/", Pattern.DOTALL);
    private static final Pattern NAME = Pattern.compile("\\b(VK_[A-Z0-9_x]+|Vk[A-Z]\\w+)\\b");

    /** The names that need no further declaration. It starts with those of tables.h. */
    private final Set<String> declared =
            new HashSet<>(List.of("VkResult", "VkInstance", "VkPhysicalDevice", "VkDevice", "VkQueue", "VkBool32"));

    private final StringBuilder text = new StringBuilder();

    private CHeader() {}

    static String covering(String code, Registry registry) throws IllegalAccessException {
        CHeader header = new CHeader();
        for (String name : NAME.matcher(COMMENT.matcher(code).replaceAll(""))
                .results()
                .map(MatchResult::group)
                .distinct()
                .toList()) {
            if (name.startsWith("VK_")) {
                registry.constant(name)
                        .ifPresent(value -> header.text.append("#define %s (%s)\n".formatted(name, value)));
            } else {
                header.declare(name);
            }
        }
        return header.text.toString();
    }

    private void declare(String name) {
        if (!declared.add(name)) {
            return;
        }
        StructLayout layout = StructLayout.of(name);
        List<Member> members = layout.members();
        StringBuilder body = new StringBuilder();
        StringBuilder checks = new StringBuilder();
        for (int i = 0; i < members.size(); i++) {
            Member member = members.get(i);
            int end = i + 1 < members.size() ? members.get(i + 1).offset() : layout.size();
            body.append("    ").append(declaration(member, end)).append(";\n");
            checks.append(" && offsetof(%s, %s) == %d".formatted(name, nameInC(member), member.offset()));
        }
        text.append("typedef %s {\n%s} %s;\n".formatted(layout.isUnion() ? "union" : "struct", body, name));
        text.append("_Static_assert(sizeof(%s) == %d%s, \"%1$s\");\n".formatted(name, layout.size(), checks));
    }

    /** LWJGL does not give an array's length, so it takes up the room until the next member, padding included. */
    private String declaration(Member member, int end) {
        if (member.shape() == Shape.POINTER || member.name().equals("pNext")) {
            return "void *" + member.name();
        }
        int bytes = member.kind().bytes;
        String type = member.kind() == Kind.FLOAT ? "float" : "uint" + Byte.SIZE * bytes + "_t";
        if (member.kind() == Kind.STRUCT) {
            type = member.struct();
            declare(type);
            bytes = StructLayout.of(type).size();
        }
        String length = member.shape() == Shape.ARRAY ? "[" + (end - member.offset()) / bytes + "]" : "";
        return type + " " + nameInC(member) + length;
    }

    private static String nameInC(Member member) {
        return member.name().replace("$", "");
    }
}
