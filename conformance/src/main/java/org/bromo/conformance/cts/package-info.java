/** {@code bromo cts}: runs subsets of the Khronos CTS, with the files and the rules of Mesa's deqp-runner. */
@NullMarked
package org.bromo.conformance.cts;

import org.jspecify.annotations.NullMarked;
