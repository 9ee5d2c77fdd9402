<?php

declare(strict_types=1);

namespace McpLoupe;

use Closure;

/** Buffered lines over TCP. After any failure it does nothing, so that the server runs on. */
final class Connection
{
    private const CONNECT_TIMEOUT_SECONDS = 2;
    private const WRITE_TIMEOUT_SECONDS = 30;

    /** @var resource|false */
    private $socket;

    private bool $open;
    private string $buffer = '';

    public function __construct(string $host, int $port)
    {
        $context = stream_context_create(['socket' => ['tcp_nodelay' => true]]);
        $this->socket = self::quietly(static fn () => stream_socket_client(
            "tcp://$host:$port",
            timeout: self::CONNECT_TIMEOUT_SECONDS,
            context: $context,
        ));
        $this->open = $this->socket !== false;
        // This also runs after exit or a fatal error.
        register_shutdown_function($this->flush(...));
    }

    public function isOpen(): bool
    {
        return $this->open;
    }

    /** Stops reading and writing. The socket stays connected, so the tracer still lists this process. */
    public function mute(): void
    {
        $this->open = false;
        $this->buffer = '';
    }

    public function write(string $line): void
    {
        if ($this->open) {
            $this->buffer .= $line . "\n";
        }
    }

    public function flush(): void
    {
        if ($this->buffer === '') {
            return;
        }
        stream_set_timeout($this->socket, self::WRITE_TIMEOUT_SECONDS);
        $written = self::quietly(fn () => fwrite($this->socket, $this->buffer));
        if ($written !== strlen($this->buffer)) {
            $this->close();
        }
        $this->buffer = '';
    }

    /** Returns '' if the connection has failed. A timeout of -1 means none. */
    public function readLine(int $timeoutSeconds): string
    {
        if (!$this->open) {
            return '';
        }
        stream_set_timeout($this->socket, $timeoutSeconds);
        $line = (string) self::quietly(fn () => fgets($this->socket));
        if (!str_ends_with($line, "\n")) {
            $this->close();
            return '';
        }
        return $line;
    }

    private function close(): void
    {
        $this->mute();
        fclose($this->socket);
    }

    /** A warning could reach stdout, or the server's error handler, which even @ does not prevent. */
    private static function quietly(Closure $operation): mixed
    {
        set_error_handler(static fn (): bool => true);
        try {
            return $operation();
        } finally {
            restore_error_handler();
        }
    }
}
