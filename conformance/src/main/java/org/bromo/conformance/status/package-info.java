/** How a tool ends: the exit statuses, and the failure that carries one. */
@NullMarked
package org.bromo.conformance.status;

import org.jspecify.annotations.NullMarked;
