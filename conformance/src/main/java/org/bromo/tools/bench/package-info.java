/** {@code bromo bench}: runs scenes on several drivers in a native program, checks their pictures and reports. */
@NullMarked
package org.bromo.tools.bench;

import org.jspecify.annotations.NullMarked;
