package org.bromo.tools.client;

import java.util.List;
import java.util.Map;

/**
 * Gives a program the environment that the user started the tool in. The launcher hides the variables that would
 * disturb the tool's own JVM, and keeps each in {@code bromo.saved.NAME}: as {@code NAME=VALUE}, or empty if unset.
 */
public final class UserEnvironment {
    private static final String SAVED = "bromo.saved.";

    private UserEnvironment() {}

    public static void restore(Map<String, String> environment) {
        for (String key : List.copyOf(environment.keySet())) {
            if (key.startsWith(SAVED)) {
                String name = key.substring(SAVED.length());
                String entry = environment.remove(key);
                environment.remove(name);
                if (entry != null && entry.startsWith(name + "=")) {
                    environment.put(name, entry.substring(name.length() + 1));
                }
            }
        }
    }
}
