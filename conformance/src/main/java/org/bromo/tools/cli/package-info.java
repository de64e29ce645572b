/** This package holds what all commands share: exit statuses, failures, and the files that users name. */
@NullMarked
package org.bromo.tools.cli;

import org.jspecify.annotations.NullMarked;
