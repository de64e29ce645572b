package org.bromo.pipeline.emit;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ClassNamesTest {
    /** The build's check of imports cannot see a class that is named in a string. */
    @Test
    void eachNameIsOfAClassInAPackageBelowTheEmitter() throws ReflectiveOperationException {
        Set<String> packages = new HashSet<>();
        for (Field field : ClassNames.class.getDeclaredFields()) {
            if (!Modifier.isPrivate(field.getModifiers())) {
                String name = ((String) field.get(null)).replaceAll("^L|;$", "").replace('/', '.');
                packages.add(
                        Class.forName(name, false, getClass().getClassLoader()).getPackageName());
            }
        }
        assertEquals(Set.of("java.lang", "org.bromo.pipeline.ir", "org.bromo.pipeline.runtime"), packages);
    }
}
