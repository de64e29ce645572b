package org.bromo.pipeline.sanitizer;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntToLongFunction;
import org.bromo.pipeline.ir.Value;

/** The text of a finding, with gaps for values that are known only as the shader runs. */
final class MessageTemplate {
    private final List<Object> parts = new ArrayList<>();

    /** Each part is a {@link MessageValue}, another template, or an object that stands for its string. */
    MessageTemplate(Object... given) {
        for (Object part : given) {
            if (part instanceof MessageTemplate inner) {
                parts.addAll(inner.parts);
            } else {
                parts.add(part instanceof MessageValue ? part : part.toString());
            }
        }
    }

    /** Returns a template such as "(1, 2)", or "1" for a single value. */
    static MessageTemplate tuple(List<MessageValue> values, String separator) {
        MessageTemplate message = new MessageTemplate(values.getFirst());
        for (MessageValue value : values.subList(1, values.size())) {
            message = new MessageTemplate(message, separator, value);
        }
        return values.size() == 1 ? message : new MessageTemplate("(", message, ")");
    }

    List<Value> values() {
        List<Value> values = new ArrayList<>();
        for (Object part : parts) {
            if (part instanceof MessageValue shown) {
                values.add(shown.value());
            }
        }
        return values;
    }

    /** Fills the gaps, given the bits of each of the template's {@link #values}. */
    String text(IntToLongFunction bits) {
        StringBuilder text = new StringBuilder();
        int index = 0;
        for (Object part : parts) {
            text.append(part instanceof MessageValue shown ? shown.text(bits.applyAsLong(index++)) : part);
        }
        return text.toString();
    }
}
