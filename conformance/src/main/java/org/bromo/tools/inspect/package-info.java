/** What the driver's compiler makes of a shader, as text and as JSON. */
@NullMarked
package org.bromo.tools.inspect;

import org.jspecify.annotations.NullMarked;
