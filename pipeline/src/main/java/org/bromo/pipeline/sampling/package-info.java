/** Image views and samplers as generated code reads them, and the routines behind every image instruction. */
@NullMarked
package org.bromo.pipeline.sampling;

import org.jspecify.annotations.NullMarked;
