<?php

declare(strict_types=1);

namespace McpLoupe;

/** One message on its way through the server. Messages are JSON text here, so that they compare cheaply. */
final class Flow
{
    private static int $count = 0;

    public bool $isRequest = false;

    /** The handler has yielded to the transport, so the flow ends when the handler does. */
    public bool $suspended = false;

    public bool $ended = false;

    private ?string $previous = null;

    private function __construct(private readonly int $number)
    {
    }

    public static function begin(?string $message, string $session): self
    {
        self::$count++;
        $flow = new self(self::$count);
        $flow->send('begin', ['session' => $session], $message);
        return $flow;
    }

    /** @param array<string, mixed> $members */
    public function send(string $type, array $members, ?string $message = null): void
    {
        if ($this->ended) {
            return;
        }
        $line = (string) Json::encode(['type' => $type, 'flow' => $this->number] + $members);
        if ($message !== null && $message !== $this->previous) {
            $line = substr($line, 0, -1) . ',"message":' . $message . '}';
            $this->previous = $message;
        }
        Tracer::get()->send($line);
    }

    /** Returns a ticket if the tracer wants to pause before the listener. */
    public function enter(Listener $listener): ?int
    {
        $this->send('enter', ['listener' => $listener->describe()]);
        $reply = Tracer::get()->receive(patient: false);
        return ($reply->action ?? '') === 'pause' ? $reply->ticket : null;
    }

    /** Blocks the process until the user decides. Returns null if the tracer has gone. */
    public function wait(int $ticket, string $refused): ?object
    {
        $this->send('wait', ['ticket' => $ticket, 'refused' => $refused]);
        $reply = Tracer::get()->receive(patient: true);
        if (($reply->action ?? '') === 'replace') {
            $this->previous = null;
        }
        return $reply;
    }

    public function end(?string $response = null): void
    {
        $this->previous = null;
        $this->send('end', [], $response);
        $this->ended = true;
        Tracer::get()->flush();
    }
}
