/* Hosts whose commands wait in a batch before the renderer records them. */
#include "host.h"

/* Far more than one batch holds, around a dispatch that has no pipeline. */
static void record_with_one_mistake(VkCommandBuffer commands) {
    for (int i = 0; i < 5000; i++) {
        vkCmdSetScissor(commands, 0, 1, &(VkRect2D){{i, i}, {1, 1}});
    }
    vkCmdDispatch(commands, 1, 1, 1);
}

static void mistake(void) {
    Client client = open_client();
    record_with_one_mistake(begin_commands(&client));
    MUST(vkEndCommandBuffer, client.commands);
}

static void abandoned_mistake(void) {
    Client client = open_client();
    VkCommandBuffer commands = begin_commands(&client);
    vkCmdDispatch(commands, 1, 1, 1);
    fill_and_check(&client);
    close_client(&client);
}

static void oversized_data(void) {
    Client client = open_client();
    static const char data[1 << 16];
    vkCmdPushConstants(begin_commands(&client), VK_NULL_HANDLE, VK_SHADER_STAGE_ALL, 0, sizeof data, data);
    MUST(vkEndCommandBuffer, client.commands);
}

int main(int count, char **arguments) {
    static const Scenario scenarios[] = {SCENARIO(mistake), SCENARIO(abandoned_mistake), SCENARIO(oversized_data)};
    return run_scenario(scenarios, COUNT(scenarios), arguments[count - 1]);
}
