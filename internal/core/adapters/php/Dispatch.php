<?php

declare(strict_types=1);

namespace McpLoupe;

use Psr\EventDispatcher\StoppableEventInterface;
use Throwable;

/** Dispatches one event in the dispatcher's place, one listener at a time, and obeys the debugger. */
final class Dispatch
{
    private function __construct(private readonly Flow $flow, private object $event)
    {
    }

    public static function run(object $dispatcher, object $event): object
    {
        $flow = Input::current()?->flow;
        $isListChange = Events::isListChange($event);
        $traceable = Events::name($event) !== null && ($isListChange || $flow !== null);
        if (!$traceable || !Tracer::get()->isConnected()) {
            return $dispatcher->dispatch($event);
        }
        $listeners = Listeners::of($dispatcher, $event);
        if ($listeners === []) {
            return $event;
        }
        if ($flow === null) {
            // A list can change while the server is built, before Hooks::connect has listed the listeners.
            Tracer::get()->addListeners(Listeners::all($dispatcher));
        }
        Tracer::get()->addListeners($listeners);
        if (!$isListChange) {
            return (new self($flow, $event))->callAll($listeners);
        }
        $flow = Flow::begin(null, '');
        try {
            return (new self($flow, $event))->callAll($listeners);
        } finally {
            $flow->end();
        }
    }

    /** @param list<Listener> $listeners */
    private function callAll(array $listeners): object
    {
        $this->flow->send('event', ['event' => Events::name($this->event)], Events::message($this->event));
        try {
            while ($listeners !== [] && !$this->isStopped()) {
                $this->call(array_shift($listeners));
            }
        } catch (Throwable $exception) {
            Notes::listenerThrew($this->flow, $this->event);
            throw $exception;
        } finally {
            foreach ($listeners as $listener) {
                $this->flow->send('skip', ['listener' => $listener->describe()]);
            }
        }
        return $this->event;
    }

    private function call(Listener $listener): void
    {
        $ticket = $this->flow->enter($listener);
        $exception = $ticket === null ? null : $this->pause($ticket);
        $start = hrtime(true);
        if ($exception === null) {
            try {
                $this->event = $listener->call($this->event);
            } catch (Throwable $thrown) {
                $exception = $thrown;
            }
        }
        $members = ['durationNs' => hrtime(true) - $start] + Failure::members($exception);
        if ($exception === null && $this->isStopped()) {
            $members['outcome'] = 'stopped';
        }
        $this->flow->send('leave', $members, Events::message($this->event));
        if ($exception !== null) {
            throw $exception;
        }
    }

    /** Waits for the user, and applies their edit. Returns the exception to throw if they failed the message. */
    private function pause(int $ticket): ?Throwable
    {
        $reply = $this->flow->wait($ticket, '');
        while (($reply->action ?? '') === 'replace') {
            try {
                Events::replace($this->event, $reply->message);
                return null;
            } catch (Throwable $refusal) {
                $reply = $this->flow->wait($ticket, $refusal->getMessage() ?: $refusal::class);
            }
        }
        if (($reply->action ?? '') === 'fail') {
            return new FailedAtBreakpoint($reply->error->message, $reply->error->code);
        }
        return null;
    }

    private function isStopped(): bool
    {
        return $this->event instanceof StoppableEventInterface && $this->event->isPropagationStopped();
    }
}
