package org.bromo.tools.shaderc;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.bromo.tools.cli.Failure;
import org.jspecify.annotations.Nullable;

/**
 * Checks the {@code #version} line before glslang sees it. With a version that is too old for the stage, glslang fails
 * on its own built-in declarations, and prints thousands of them to stdout.
 */
final class GlslVersion {
    private static final String GAP = "(?:\\s++|\\\\\\n|//[^\\n]*+|/\\*.*?\\*/)*+";

    /** GLSL 4.60, section 3.3: only comments and white space may come before the directive. */
    private static final Pattern DIRECTIVE =
            Pattern.compile(GAP + "(#" + GAP + "version" + GAP + "(\\d{1,9}+)[ \\t]*+(es\\b)?)?", Pattern.DOTALL);

    private static final int OLDEST = 140;
    private static final int OLDEST_WITH_PROFILES = 150;

    private GlslVersion() {}

    static void check(ShaderText source, @Nullable SourceStage stage) {
        Matcher directive = DIRECTIVE.matcher(source.text());
        if (!directive.lookingAt() || directive.group(1) == null) {
            throw Failure.badInput("GLSL must begin with a #version line, such as #version 450")
                    .at(source.file(), lineOf(source, directive.end()));
        }
        int oldest = stage == SourceStage.VERTEX || stage == SourceStage.FRAGMENT ? OLDEST : OLDEST_WITH_PROFILES;
        if (Integer.parseInt(directive.group(2)) < oldest) {
            throw Failure.badInput("#version " + directive.group(2) + " is too old for this shader; use #version 450")
                    .at(source.file(), lineOf(source, directive.start(1)));
        }
    }

    private static int lineOf(ShaderText source, int index) {
        return source.firstLine()
                + (int) source.text()
                        .chars()
                        .limit(index)
                        .filter(c -> c == '\n')
                        .count();
    }
}
