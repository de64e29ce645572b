/**
 * This package holds {@code bromo cts}, which runs subsets of the Khronos CTS with the files and the rules of Mesa's
 * deqp-runner.
 */
@NullMarked
package org.bromo.tools.cts;

import org.jspecify.annotations.NullMarked;
