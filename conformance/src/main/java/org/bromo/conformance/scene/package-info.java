/** The built-in scene of {@code bromo render}: Mount Bromo at sunrise. */
@NullMarked
package org.bromo.conformance.scene;

import org.jspecify.annotations.NullMarked;
