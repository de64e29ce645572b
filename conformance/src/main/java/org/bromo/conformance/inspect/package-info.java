/** What the driver's compiler makes of a shader, as text and as JSON. */
@NullMarked
package org.bromo.conformance.inspect;

import org.jspecify.annotations.NullMarked;
