#include "tests/debugger/remote.h"

#include "cosim/base/text.h"

#include <err.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Below the ports that Linux gives to outgoing connections. */
enum { FIRST_PORT = 12000, PORT_GROUPS = 6000, RETRY_US = 2000, MOST_RETRIES = 30000 };

static struct sockaddr_in loopback(unsigned port)
{
    return (struct sockaddr_in){AF_INET, htons((uint16_t)port),
                                .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
}

int remote_occupy(unsigned port)
{
    struct sockaddr_in address = loopback(port);
    int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (bind(fd, (struct sockaddr *)&address, sizeof address) == 0 && listen(fd, 1) == 0)
        return fd;
    close(fd);
    return -1;
}

/* Tests that run at once start at different places. */
unsigned remote_free_ports(void)
{
    for (unsigned group = (unsigned)getpid();; group++) {
        unsigned port = FIRST_PORT + group % PORT_GROUPS * CPU_COUNT, count = 0;
        for (int fd; count < CPU_COUNT && (fd = remote_occupy(port + count)) >= 0; count++)
            close(fd);
        if (count == CPU_COUNT)
            return port;
    }
}

void remote_open(struct remote *remote, unsigned port)
{
    struct sockaddr_in address = loopback(port);
    for (unsigned retries = 0;; retries++) {
        remote->socket = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
        if (connect(remote->socket, (struct sockaddr *)&address, sizeof address) == 0)
            break;
        if (retries == MOST_RETRIES)
            err(EXIT_FAILURE, "port %u", port);
        close(remote->socket);
        usleep(RETRY_US);
    }
    setsockopt(remote->socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    remote->in = fdopen(remote->socket, "r");
}

void remote_close(struct remote *remote)
{
    fclose(remote->in);
}

void remote_send(const struct remote *remote, const char *body)
{
    char packet[GDB_PACKET_BYTES];
    send(remote->socket, packet, gdb_write_text(body, packet), MSG_NOSIGNAL);
}

static void receive_packet(struct remote *remote)
{
    size_t length = 0;
    for (int c; (c = getc(remote->in)) != '#';) {
        if (c == EOF || length == sizeof remote->reply - 1)
            errx(EXIT_FAILURE, "the server sent no whole packet");
        remote->reply[length] = (char)c;
        length = c == '$' ? 0 : length + 1;
    }
    remote->reply[length] = '\0';
}

const char *remote_receive(struct remote *remote)
{
    remote->console[0] = '\0';
    for (receive_packet(remote); remote->reply[0] == 'O' && remote->reply[1] != 'K';
         receive_packet(remote))
        for (const char *digits = remote->reply + 1; *digits; digits += 2)
            text_append(remote->console, sizeof remote->console, "%c",
                        (int)strtol((char[]){digits[0], digits[1], '\0'}, NULL, 16));
    return remote->reply;
}

const char *remote_ask(struct remote *remote, const char *format, ...)
{
    char body[GDB_BODY_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(body, sizeof body, format, arguments);
    va_end(arguments);
    remote_send(remote, body);
    return remote_receive(remote);
}

const char *remote_monitor(struct remote *remote, const char *command)
{
    char digits[GDB_DATA_BYTES] = "";
    for (; *command; command++)
        text_append(digits, sizeof digits, "%02x", (uint8_t)*command);
    remote_ask(remote, "qRcmd,%s", digits);
    return remote->console;
}
