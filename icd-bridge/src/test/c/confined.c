/* Hosts that take away their own right to start a process, and then ask for a device. */
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>

#include "rig.h"

enum { NOBODY = 65534 };

static void forbid(uint32_t call) {
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    EXPECT(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
    EXPECT(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){COUNT(steps), steps}) == 0);
}

static void no_clone(void) {
    forbid(SYS_clone);
    work();
}

static void no_execve(void) {
    forbid(SYS_execve);
    work();
}

static void no_socket(void) {
    forbid(SYS_socketpair);
    work();
}

/* The limit on processes does not bind root. The instance comes first, since only root may be able to read the driver. */
static Client open_unprivileged_instance(void) {
    Client client = open_instance(0, NULL);
    EXPECT(getuid() != 0 || (setgid(NOBODY) == 0 && setuid(NOBODY) == 0));
    return client;
}

static void no_more_processes(void) {
    Client client = open_unprivileged_instance();
    setrlimit(RLIMIT_NPROC, &(struct rlimit){1, 1});
    open_device(&client, NULL, NULL);
}

static void *wait_for_ever(void *argument) {
    const Client *client = argument;
    EXPECT(vkWaitForFences(client->device, 1, &client->fence, VK_TRUE, UINT64_MAX) == VK_ERROR_DEVICE_LOST);
    return NULL;
}

/* Two calls at once need a second thread in the renderer. */
static void no_more_threads_in_the_renderer(void) {
    Client client = open_unprivileged_instance();
    open_device(&client, NULL, NULL);
    EXPECT(prlimit(renderer_pid(), RLIMIT_NPROC, &(struct rlimit){1, 1}, NULL) == 0);
    pthread_t other = start(wait_for_ever, &client);
    wait_for_ever(&client);
    pthread_join(other, NULL);
}

int main(int count, char **arguments) {
    static const Scenario scenarios[] = {
        SCENARIO(no_clone), SCENARIO(no_execve), SCENARIO(no_socket), SCENARIO(no_more_processes),
        SCENARIO(no_more_threads_in_the_renderer),
    };
    return run_scenario(scenarios, COUNT(scenarios), arguments[count - 1]);
}
