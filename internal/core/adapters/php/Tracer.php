<?php

declare(strict_types=1);

namespace McpLoupe;

use Composer\InstalledVersions;

/** This process's link to the tracer. It keeps the tracer's copy of the hello line up to date. */
final class Tracer
{
    private const REPLY_TIMEOUT_SECONDS = 30;

    private static ?self $instance = null;

    /** @var array<string, array{name: string, source: string, priority: int, events: list<string>}> */
    private array $listeners = [];

    private string $problem = '';
    private bool $helloIsStale = true;

    private function __construct(
        private readonly Connection $connection,
        private readonly string $secret,
        private readonly int $pid,
    ) {
    }

    /** Connects on first use, and again in a forked worker. */
    public static function get(): self
    {
        $pid = (int) getmypid();
        if (self::$instance?->pid !== $pid) {
            $url = parse_url((string) getenv('MCPLOUPE_TRACE')) ?: [];
            $connection = new Connection($url['host'] ?? '', $url['port'] ?? 0);
            self::$instance = new self($connection, rawurldecode($url['pass'] ?? ''), $pid);
        }
        return self::$instance;
    }

    public function isConnected(): bool
    {
        return $this->connection->isOpen();
    }

    /** @param list<Listener> $listeners */
    public function addListeners(array $listeners): void
    {
        foreach ($listeners as $listener) {
            $this->listeners[$listener->name] ??= $listener->describe() + ['events' => []];
            if (!in_array($listener->event, $this->listeners[$listener->name]['events'], true)) {
                $this->listeners[$listener->name]['events'][] = $listener->event;
                $this->helloIsStale = true;
            }
        }
    }

    public function hasListenerFor(string ...$events): bool
    {
        foreach ($this->listeners as $listener) {
            if (array_intersect($events, $listener['events']) !== []) {
                return true;
            }
        }
        return false;
    }

    /** Only the first problem is kept. */
    public function reportProblem(string $problem): void
    {
        if ($this->problem === '') {
            $this->problem = $problem;
            $this->helloIsStale = true;
        }
    }

    /** Says why the server cannot be traced, and lets it run on untraced. */
    public function giveUp(string $problem): void
    {
        $this->problem = '';
        $this->reportProblem($problem);
        $this->flush();
        $this->connection->mute();
    }

    public function send(string $line): void
    {
        $this->updateHello();
        $this->connection->write($line);
    }

    public function flush(): void
    {
        $this->updateHello();
        $this->connection->flush();
    }

    /** Returns the next reply, or null if the tracer has gone. Only a pause may take as long as it likes. */
    public function receive(bool $patient): ?object
    {
        $this->flush();
        $reply = json_decode($this->connection->readLine($patient ? -1 : self::REPLY_TIMEOUT_SECONDS));
        return is_object($reply) ? $reply : null;
    }

    private function updateHello(): void
    {
        if (!$this->helloIsStale) {
            return;
        }
        $this->helloIsStale = false;
        $this->connection->write((string) Json::encode([
            'type' => 'hello',
            'version' => 1,
            'secret' => $this->secret,
            'language' => 'php',
            'pid' => $this->pid,
            'sdk' => 'mcp/sdk',
            'sdkVersion' => self::sdkVersion(),
            'listeners' => array_values($this->listeners),
            'problem' => $this->problem,
        ]));
    }

    private static function sdkVersion(): string
    {
        if (!class_exists(InstalledVersions::class) || !InstalledVersions::isInstalled('mcp/sdk')) {
            return '';
        }
        return ltrim((string) InstalledVersions::getPrettyVersion('mcp/sdk'), 'v');
    }
}
