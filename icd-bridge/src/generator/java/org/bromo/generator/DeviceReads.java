package org.bromo.generator;

import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.constantpool.MethodRefEntry;
import java.lang.classfile.constantpool.PoolEntry;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * The methods of structures' views that the device calls. The library copies only what they can reach, so data that
 * Bromo has no use for costs nothing, and its pointers may dangle.
 */
final class DeviceReads {
    private static final String VIEWS = "org/bromo/device/structs/";
    private static final String FIND = ".find";

    private final Set<String> calls = new TreeSet<>(PointerRules.REPLAYED);

    DeviceReads(Path deviceClasses) throws IOException {
        for (Path file : BuildFiles.under(deviceClasses, ".class")) {
            if (file.startsWith(deviceClasses.resolve(VIEWS))) {
                continue;
            }
            for (PoolEntry entry : ClassFile.of().parse(file).constantPool()) {
                if (entry instanceof MethodRefEntry method
                        && method.owner().asInternalName().startsWith(VIEWS)) {
                    calls.add(method.owner().asInternalName().substring(VIEWS.length()) + "."
                            + method.name().stringValue());
                }
            }
        }
    }

    boolean reads(String struct, String member) {
        return calls.contains(struct + "." + member);
    }

    /** Returns the structures that the device looks for in a {@code pNext} chain. */
    List<String> chained() {
        return calls.stream()
                .filter(call -> call.endsWith(FIND))
                .map(call -> call.substring(0, call.length() - FIND.length()))
                .toList();
    }
}
