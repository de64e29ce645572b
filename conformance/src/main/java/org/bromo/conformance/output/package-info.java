/** What several tools write: files that the user names, and JSON. */
@NullMarked
package org.bromo.conformance.output;

import org.jspecify.annotations.NullMarked;
