/** This package holds {@code bromo inspect}, which shows what the driver's compiler makes of a shader. */
@NullMarked
package org.bromo.tools.inspect;

import org.jspecify.annotations.NullMarked;
