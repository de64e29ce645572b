package org.bromo.tools.compare;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.bromo.tools.cli.Failure;
import org.bromo.tools.compare.ComparisonReport.Comparison;
import org.bromo.tools.compare.ComparisonReport.Section;
import org.bromo.tools.compare.ComparisonReport.Verdict;
import org.bromo.tools.compare.Difference.Degree;

/** Compares two picture files, or two folders of them. */
record PictureComparison(Path first, Path second, Tolerance tolerance) {
    private static final Pattern NUMBER = Pattern.compile("\\d{1,20}");

    /** Puts frame 2 before frame 10. */
    private static final Comparator<String> BY_NUMBERS = Comparator.<String, String>comparing(name -> NUMBER.matcher(
                            name)
                    .replaceAll(number -> "0".repeat(20 - number.group().length()) + number.group()))
            .thenComparing(Comparator.naturalOrder());

    ComparisonReport ofFiles() {
        PictureFile a = PictureFile.read(first);
        PictureFile b = PictureFile.read(second);
        Failure.require(
                a.size().equals(b.size()),
                "the pictures have different sizes: " + first + " is " + a.size() + ", and " + second + " is "
                        + b.size());
        Difference difference = difference(a, b);
        return report(
                List.of(difference.summary()),
                List.of(new Comparison("The pictures", difference)),
                verdict(difference.degree(), "the pictures differ"));
    }

    ComparisonReport ofFolders() {
        Map<String, Path> firsts = pictures(first);
        Map<String, Path> seconds = pictures(second);
        pairAcrossFormats(firsts, seconds);
        List<String> names = Stream.concat(firsts.keySet().stream(), seconds.keySet().stream())
                .distinct()
                .sorted(BY_NUMBERS)
                .toList();
        List<List<String>> rows = new ArrayList<>();
        List<String> faults = new ArrayList<>();
        List<Comparison> shown = new ArrayList<>();
        Degree gravest = Degree.IDENTICAL;
        for (String name : names) {
            Path a = firsts.get(name);
            Path b = seconds.get(name);
            Degree degree = Degree.DIFFERENT;
            String result = "only in " + (a == null ? second : first);
            if (a != null && b != null) {
                PictureFile left = PictureFile.read(a);
                PictureFile right = PictureFile.read(b);
                result = "different sizes: " + left.size() + " against " + right.size();
                if (left.size().equals(right.size())) {
                    Difference difference = difference(left, right);
                    degree = difference.degree();
                    result = difference.summary();
                    keepIfGrave(shown, new Comparison(name, difference));
                }
            }
            rows.add(List.of(name, result));
            if (degree == Degree.DIFFERENT) {
                faults.add(name + ": " + result);
            }
            gravest = degree.compareTo(gravest) > 0 ? degree : gravest;
        }
        List<Section> sections = new ArrayList<>(shown);
        sections.add(new ComparisonReport.Table("All pictures", List.of("picture", "result"), rows));
        List<String> facts = new ArrayList<>(List.of("pictures: " + names.size()));
        facts.addAll(faults.subList(0, Math.min(faults.size(), ComparisonReport.MOST_COMPARISONS)));
        return report(
                facts,
                sections,
                verdict(gravest, "the folders differ in " + faults.size() + " of " + names.size() + " pictures"));
    }

    /** Keeps the pairs that differ most, and the earliest among equals. An identical pair stays only if it is alone. */
    private static void keepIfGrave(List<Comparison> shown, Comparison next) {
        shown.add(next);
        shown.sort(Comparator.comparing(each -> each.difference().degree(), Comparator.reverseOrder()));
        boolean dull = shown.size() > 1 && shown.getLast().difference().degree() == Degree.IDENTICAL;
        if (dull || shown.size() > ComparisonReport.MOST_COMPARISONS) {
            shown.removeLast();
        }
    }

    /**
     * Returns a folder's pictures by their relative paths. Hidden files, such as those that macOS adds, are left out.
     */
    private static Map<String, Path> pictures(Path folder) {
        Map<String, Path> pictures = new TreeMap<>();
        try (Stream<Path> files = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
            files.filter(file -> PictureFile.isNamedSo(file) && !Files.isDirectory(file))
                    .forEach(file -> pictures.put(folder.relativize(file).toString(), file));
        } catch (IOException | UncheckedIOException e) {
            throw Failure.badInput("cannot read the folder " + folder + ": " + e);
        }
        pictures.keySet().removeIf(name -> name.startsWith(".") || name.contains("/."));
        Failure.require(!pictures.isEmpty(), "there is no PNG or BMP file in " + folder);
        return pictures;
    }

    /** Pairs files whose names differ only in their extension: the one in {@code seconds} takes the other's name. */
    private static void pairAcrossFormats(Map<String, Path> firsts, Map<String, Path> seconds) {
        Set<String> lone = new HashSet<>(firsts.keySet());
        lone.removeAll(seconds.keySet());
        Map<String, String> byStem = new TreeMap<>();
        lone.stream().sorted().forEach(name -> byStem.putIfAbsent(stem(name), name));
        for (String name : List.copyOf(seconds.keySet())) {
            String partner = firsts.containsKey(name) ? null : byStem.remove(stem(name));
            if (partner != null) {
                seconds.put(partner, seconds.remove(name));
            }
        }
    }

    private static String stem(String name) {
        return name.substring(0, name.lastIndexOf('.'));
    }

    private Difference difference(PictureFile a, PictureFile b) {
        boolean deep = a.isDeep() || b.isDeep();
        return new Difference(a.grid(deep), b.grid(deep), tolerance);
    }

    private Verdict verdict(Degree degree, String different) {
        String stated = " (" + tolerance.ofPictures() + ")";
        return switch (degree) {
            case IDENTICAL -> new Verdict(true, "identical");
            case TOLERATED, ON_BOUNDARIES -> new Verdict(true, "within the tolerance" + stated);
            case DIFFERENT -> new Verdict(false, different + ", beyond the tolerance" + stated);
        };
    }

    private ComparisonReport report(List<String> facts, List<Section> sections, Verdict verdict) {
        return new ComparisonReport(
                first + " against " + second, first.toString(), second.toString(), facts, sections, verdict);
    }
}
