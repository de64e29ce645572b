package org.bromo.tools.amber;

import static java.util.Map.entry;
import static org.bromo.tools.client.StateField.*;

import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.bromo.tools.cli.Failure;
import org.bromo.tools.client.StateField;
import org.bromo.tools.client.StateValues;
import org.lwjgl.vulkan.EXTBlendOperationAdvanced;

/** Parses fixed-function and sampler state. Each list of words is in the order of Vulkan's enumeration. */
final class StateParser {
    static final List<String> SWITCH = words("off on");

    private static final List<String> COMPARISONS =
            words("never less equal less_or_equal greater not_equal greater_or_equal always");
    private static final List<String> STENCIL_OPERATIONS = words("keep zero replace increment_and_clamp"
            + " decrement_and_clamp invert increment_and_wrap decrement_and_wrap");
    private static final List<String> FACTORS = words("zero one src_color one_minus_src_color dst_color"
            + " one_minus_dst_color src_alpha one_minus_src_alpha dst_alpha one_minus_dst_alpha constant_color"
            + " one_minus_constant_color constant_alpha one_minus_constant_alpha src_alpha_saturate src1_color"
            + " one_minus_src1_color src1_alpha one_minus_src1_alpha");
    private static final List<String> BLEND_OPERATIONS = words("add subtract reverse_subtract min max");
    private static final List<String> ADVANCED_OPERATIONS = words("zero src dst src_over dst_over src_in dst_in"
            + " src_out dst_out src_atop dst_atop xor multiply screen overlay darken lighten color_dodge color_burn"
            + " hard_light soft_light difference exclusion invert invert_rgb linear_dodge linear_burn vivid_light"
            + " linear_light pin_light hard_mix hsl_hue hsl_saturation hsl_color hsl_luminosity plus plus_clamped"
            + " plus_clamped_alpha plus_darker minus minus_clamped contrast invert_org red green blue");
    private static final List<String> FILTERS = words("nearest linear");
    private static final List<String> ADDRESS_MODES =
            words("repeat mirrored_repeat clamp_to_edge clamp_to_border mirror_clamp_to_edge");
    private static final List<String> BORDERS = words("float_transparent_black int_transparent_black"
            + " float_opaque_black int_opaque_black float_opaque_white int_opaque_white");

    /** The words that AmberScript's manual spells differently from Amber's own runner, with the runner's spellings. */
    private static final Map<String, String> SPELLINGS = Map.of(
            "substract", "subtract",
            "reverse_substract", "reverse_subtract",
            "mirrored_clamp_to_edge", "mirror_clamp_to_edge");

    private static final Map<StateField, List<String>> SAMPLER = new EnumMap<>(Map.ofEntries(
            entry(MAG_FILTER, FILTERS),
            entry(MIN_FILTER, FILTERS),
            entry(ADDRESS_MODE_U, ADDRESS_MODES),
            entry(ADDRESS_MODE_V, ADDRESS_MODES),
            entry(ADDRESS_MODE_W, ADDRESS_MODES),
            entry(BORDER_COLOR, BORDERS),
            entry(COMPARE, SWITCH),
            entry(COMPARE_OP, COMPARISONS)));

    private static final double LARGE = Float.MAX_VALUE;

    private final Tokens tokens;
    private final StateValues settings;

    StateParser(Tokens tokens, StateValues settings) {
        this.tokens = tokens;
        this.settings = settings;
    }

    static List<String> words(String text) {
        return List.of(text.split(" "));
    }

    private String keyword(String keywords) {
        List<String> all = words(keywords);
        return all.get(tokens.choice(all));
    }

    private int choice(List<String> words) {
        int respelled = words.indexOf(SPELLINGS.getOrDefault(tokens.peek(), ""));
        if (respelled < 0) {
            return tokens.choice(words);
        }
        tokens.word("a value");
        return respelled;
    }

    private double numberAfter(String keyword) {
        tokens.expect(keyword);
        return tokens.real(keyword, -LARGE, LARGE);
    }

    void polygonMode() {
        settings.set(POLYGON_MODE, choice(words("fill line point")));
    }

    void viewport() {
        settings.set(VIEWPORT_X, tokens.real("x", -LARGE, LARGE))
                .set(VIEWPORT_Y, tokens.real("y", -LARGE, LARGE))
                .set(VIEWPORT_WIDTH, numberAfter("SIZE"))
                .set(VIEWPORT_HEIGHT, tokens.real("a height", -LARGE, LARGE))
                .set(MIN_DEPTH, 0)
                .set(MAX_DEPTH, 1);
        if (settings.real(VIEWPORT_WIDTH) <= 0) {
            throw Failure.badInput("a viewport's width must be positive");
        }
        while (!tokens.atLineEnd()) {
            String keyword = keyword("MIN_DEPTH MAX_DEPTH");
            settings.set(StateField.valueOf(keyword), tokens.real(keyword, -LARGE, LARGE));
        }
    }

    void depth() {
        for (int line = tokens.line(); tokens.inBlock("DEPTH", line); ) {
            String keyword = keyword("TEST WRITE CLAMP COMPARE_OP BOUNDS BIAS");
            switch (keyword) {
                // The language has no way to switch the bounds test on.
                case "BOUNDS" -> words("min max").forEach(this::numberAfter);
                case "BIAS" ->
                    settings.set(DEPTH_BIAS, 1)
                            .set(BIAS_CONSTANT, numberAfter("constant"))
                            .set(BIAS_CLAMP, numberAfter("clamp"))
                            .set(BIAS_SLOPE, numberAfter("slope"));
                case "COMPARE_OP" -> settings.set(DEPTH_COMPARE_OP, choice(COMPARISONS));
                default -> settings.set(StateField.valueOf("DEPTH_" + keyword), choice(SWITCH));
            }
        }
    }

    void stencil() {
        List<String> faces = List.of(
                keyword("front back front_and_back").toUpperCase(Locale.ROOT).split("_AND_"));
        for (int line = tokens.line(); tokens.inBlock("STENCIL", line); ) {
            if (tokens.accept("TEST")) {
                settings.set(STENCIL_TEST, choice(SWITCH));
                continue;
            }
            String keyword = keyword("TEST FAIL_OP PASS_OP DEPTH_FAIL_OP COMPARE_OP COMPARE_MASK WRITE_MASK REFERENCE");
            int value = keyword.endsWith("_OP")
                    ? choice(keyword.equals("COMPARE_OP") ? COMPARISONS : STENCIL_OPERATIONS)
                    : tokens.integer(keyword, 0, 255);
            faces.forEach(face -> settings.set(StateField.valueOf(face + "_" + keyword), value));
        }
    }

    void blend() {
        settings.set(BLEND, 1);
        for (int line = tokens.line(); tokens.inBlock("BLEND", line); ) {
            StateField setting = StateField.valueOf(
                    keyword("SRC_COLOR_FACTOR DST_COLOR_FACTOR COLOR_OP SRC_ALPHA_FACTOR DST_ALPHA_FACTOR ALPHA_OP"));
            if (setting != COLOR_OP && setting != ALPHA_OP) {
                settings.set(setting, choice(FACTORS));
            } else if (ADVANCED_OPERATIONS.contains(tokens.peek())) {
                settings.set(setting, EXTBlendOperationAdvanced.VK_BLEND_OP_ZERO_EXT + choice(ADVANCED_OPERATIONS));
            } else {
                settings.set(setting, choice(BLEND_OPERATIONS));
            }
        }
    }

    void sampler() {
        String listed = SAMPLER.keySet().stream().map(StateField::name).collect(Collectors.joining(" "));
        while (!tokens.atLineEnd()) {
            String keyword = keyword(listed + " MIN_LOD MAX_LOD NORMALIZED_COORDS UNNORMALIZED_COORDS");
            if (keyword.endsWith("_COORDS")) {
                settings.set(UNNORMALIZED_COORDS, keyword.startsWith("UN") ? 1 : 0);
            } else {
                List<String> values = SAMPLER.get(StateField.valueOf(keyword));
                double value = values == null ? tokens.real(keyword, -LARGE, LARGE) : choice(values);
                settings.set(StateField.valueOf(keyword), value);
            }
        }
        if (settings.on(UNNORMALIZED_COORDS)) {
            settings.set(MIN_LOD, 0).set(MAX_LOD, 0);
        }
        if (settings.real(MAX_LOD) < settings.real(MIN_LOD)) {
            throw Failure.badInput("MAX_LOD is less than MIN_LOD");
        }
    }
}
