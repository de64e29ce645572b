/** The built-in scene of {@code bromo render}: Mount Bromo at sunrise. */
@NullMarked
package org.bromo.tools.render.demo;

import org.jspecify.annotations.NullMarked;
