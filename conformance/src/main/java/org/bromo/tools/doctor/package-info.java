/**
 * This package holds {@code bromo doctor}, which checks each thing that Bromo needs of a machine, and names the remedy.
 */
@NullMarked
package org.bromo.tools.doctor;

import org.jspecify.annotations.NullMarked;
