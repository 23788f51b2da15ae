#include "cosim/gdb/server.h"

#include "cosim/gdb/packet.h"
#include "shm/alloc.h"

#include <poll.h>
#include <signal.h>
#include <string.h>
#include <uv.h>

enum { BACKLOG = 8, MOST_UNREAD_BYTES = 1 << 20 };

struct client {
    uv_tcp_t socket;
    struct gdb_reader reader;
    bool has_spoken;
    bool is_attached; /* since its first whole packet */
    bool is_running, has_interrupted;
    bool wants_no_acks;
    size_t last_length;
    char last[GDB_PACKET_BYTES]; /* for a NAK */
};

struct server {
    enum cpu cpu;
    unsigned port;
    int link;
    uv_loop_t loop;
    uv_tcp_t listener;
    uv_poll_t replies;
    struct client *client; /* or NULL */
    char input[GDB_PACKET_BYTES];
};

struct output {
    uv_write_t write;
    char bytes[];
};

static void on_written(uv_write_t *write, int status)
{
    (void)status;
    free(write);
}

static void put(struct client *client, const char *bytes, size_t count)
{
    struct output *output = alloc_zeroed(1, sizeof *output + count);
    memcpy(output->bytes, bytes, count);
    uv_buf_t buffer = uv_buf_init(output->bytes, (unsigned)count);
    if (uv_write(&output->write, (uv_stream_t *)&client->socket, &buffer, 1, on_written) != 0)
        free(output);
}

static void send_request(const struct server *server, const struct gdb_request *request)
{
    send(server->link, request, sizeof *request, 0);
}

/* A stop can cross a detach, and the end of the run anything. */
static bool is_awaited(const struct client *client, const struct gdb_reply *reply)
{
    return client && (client->is_running || reply->kind < GDB_STOPPED);
}

/* Waits for one reply, and passes it on unless `is_quiet`. True if it was a last one. */
static bool relay_reply(struct server *server, bool is_quiet)
{
    struct client *client = server->client;
    struct gdb_reply reply;
    struct pollfd link = {server->link, POLLIN, 0};
    if (poll(&link, 1, -1) < 0)
        return false;
    /* The command line has died, and this process is about to. */
    if (recv(server->link, &reply, sizeof reply, 0) != sizeof reply)
        return true;
    if (is_awaited(client, &reply) && !is_quiet) {
        client->last_length = gdb_write_reply(&reply, client->last);
        put(client, client->last, client->last_length);
        client->is_running &= reply.kind == GDB_TEXT;
    }
    if (reply.kind == GDB_ENDED)
        send_request(server, &(struct gdb_request){.kind = GDB_FAREWELL});
    return reply.kind != GDB_TEXT && reply.kind != GDB_STOPPED;
}

static void ask(struct server *server, const struct gdb_request *request, bool is_quiet)
{
    send_request(server, request);
    while (!relay_reply(server, is_quiet))
        continue;
}

static void on_closed(uv_handle_t *socket)
{
    free(socket);
}

static void drop_client(struct server *server)
{
    if (server->client->is_attached)
        ask(server, &(struct gdb_request){.kind = GDB_VANISH}, true);
    uv_close((uv_handle_t *)&server->client->socket, on_closed);
    server->client = NULL;
}

static void take_request(struct server *server, const struct gdb_request *request)
{
    struct client *client = server->client;
    if (!client->is_attached)
        ask(server, &(struct gdb_request){.kind = GDB_ATTACH}, true);
    client->is_attached = request->kind != GDB_DETACH && request->kind != GDB_KILL;

    if (request->kind <= GDB_STOP_ACKS) {
        client->last_length = gdb_write_text((const char *)request->data, client->last);
        put(client, client->last, client->last_length);
        client->wants_no_acks |= request->kind == GDB_STOP_ACKS;
    } else if (gdb_is_motion(request->kind)) {
        client->is_running = true;
        client->has_interrupted = false;
        send_request(server, request);
    } else {
        ask(server, request, false);
    }
}

static void take_byte(struct server *server, uint8_t byte)
{
    struct client *client = server->client;
    struct gdb_request request;
    enum gdb_event event = gdb_read(&client->reader, server->cpu, byte, &request);
    if ((event == GDB_GOT_PACKET || event == GDB_GOT_BAD_PACKET) && !client->wants_no_acks)
        put(client, event == GDB_GOT_PACKET ? "+" : "-", 1);

    /* While the machine runs for it, a debugger may only interrupt. */
    if (event == GDB_GOT_PACKET && !client->is_running) {
        take_request(server, &request);
    } else if (event == GDB_GOT_NAK && client->last_length && !client->wants_no_acks) {
        put(client, client->last, client->last_length);
    } else if (event == GDB_GOT_INTERRUPT && client->is_running && !client->has_interrupted) {
        client->has_interrupted = true;
        send_request(server, &(struct gdb_request){.kind = GDB_INTERRUPT});
    }
}

static void give_buffer(uv_handle_t *socket, size_t wanted, uv_buf_t *buffer)
{
    struct server *server = socket->loop->data;
    (void)wanted;
    *buffer = uv_buf_init(server->input, sizeof server->input);
}

/* A web page can have a browser post any text to a loopback port, packets included. */
static bool is_browser(const char *bytes, ssize_t count)
{
    static const char method[] = "POST ";
    return count >= (ssize_t)strlen(method) && memcmp(bytes, method, strlen(method)) == 0;
}

static void on_read(uv_stream_t *socket, ssize_t count, const uv_buf_t *buffer)
{
    struct server *server = socket->loop->data;
    struct client *client = server->client;
    bool is_gone = count < 0 || (!client->has_spoken && is_browser(buffer->base, count));
    client->has_spoken |= count > 0;
    for (ssize_t i = 0; i < count && !is_gone; i++) {
        take_byte(server, (uint8_t)buffer->base[i]);
        is_gone = uv_stream_get_write_queue_size(socket) > MOST_UNREAD_BYTES;
    }
    if (is_gone)
        drop_client(server);
}

/* Its hanging up may not have been read yet. */
static bool is_busy(const struct client *client)
{
    struct pollfd socket = {.events = POLLRDHUP};
    uv_fileno((const uv_handle_t *)&client->socket, &socket.fd);
    return client->is_attached && poll(&socket, 1, 0) == 0;
}

/* A CPU has one debugger, and a second is turned away. */
static void on_connection(uv_stream_t *listener, int status)
{
    struct server *server = listener->loop->data;
    if (status != 0)
        return;
    struct client *client = alloc_zeroed(1, sizeof *client);
    uv_tcp_init(&server->loop, &client->socket);
    if (uv_accept(listener, (uv_stream_t *)&client->socket) != 0 ||
        (server->client && is_busy(server->client))) {
        uv_close((uv_handle_t *)&client->socket, on_closed);
        return;
    }
    if (server->client)
        drop_client(server);
    server->client = client;
    uv_tcp_nodelay(&client->socket, true);
    uv_read_start((uv_stream_t *)&client->socket, give_buffer, on_read);
}

/* A request in the same turn of the loop may have taken the reply. */
static void on_reply(uv_poll_t *replies, int status, int events)
{
    struct server *server = replies->loop->data;
    struct pollfd link = {server->link, POLLIN, 0};
    (void)events;
    if (status == 0 && poll(&link, 1, 0) > 0)
        relay_reply(server, false);
}

static int begin_listening(struct server *server)
{
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_port = htons((uint16_t)server->port),
                                  .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    int failure = uv_loop_init(&server->loop);
    server->loop.data = server;
    if (!failure)
        failure = uv_tcp_init(&server->loop, &server->listener);
    if (!failure)
        failure = uv_tcp_bind(&server->listener, (const struct sockaddr *)&address, 0);
    if (!failure)
        failure = uv_listen((uv_stream_t *)&server->listener, BACKLOG, on_connection);
    if (!failure)
        failure = uv_poll_init(&server->loop, &server->replies, server->link);
    return failure ? failure : uv_poll_start(&server->replies, UV_READABLE, on_reply);
}

static void serve(void *context)
{
    struct server *server = context;
    uv_run(&server->loop, UV_RUN_DEFAULT);
}

void gdb_server_start(enum cpu cpu, unsigned port, int link)
{
    static struct server server;
    server = (struct server){cpu, port, .link = link};
    signal(SIGPIPE, SIG_IGN);
    uv_thread_t thread;
    int failure = begin_listening(&server);
    /* Before the thread can send anything. */
    send_request(&server, &(struct gdb_request){GDB_LISTENING, .address = (uint32_t)-failure});
    if (!failure && uv_thread_create(&thread, serve, &server) != 0)
        abort();
}
