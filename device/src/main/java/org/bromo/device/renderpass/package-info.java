/** Render passes and framebuffers, which become a series of dynamic renderings. */
@NullMarked
package org.bromo.device.renderpass;

import org.jspecify.annotations.NullMarked;
