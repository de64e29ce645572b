package org.bromo.tools.amber;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.bromo.tools.cli.Failure;

/** The declarations of one kind, in the script's order. */
final class Names<T> {
    private final String kind;
    private final Map<String, T> declared = new LinkedHashMap<>();

    Names(String kind) {
        this.kind = kind;
    }

    void add(String name, T value) {
        if (declared.putIfAbsent(name, value) != null) {
            throw Failure.badInput("there is already a " + kind + " named '" + name + "'");
        }
    }

    void addAll(Names<T> others) {
        others.declared.forEach(this::add);
    }

    int size() {
        return declared.size();
    }

    boolean contains(String name) {
        return declared.containsKey(name);
    }

    T get(String name) {
        T value = declared.get(name);
        if (value == null) {
            throw Failure.badInput("no " + kind + " named '" + name + "' is declared before this line");
        }
        return value;
    }

    /** Takes a name and looks it up. */
    T next(Tokens tokens) {
        return get(tokens.word("the name of a " + kind));
    }

    List<T> all() {
        return List.copyOf(declared.values());
    }
}
