<?php

declare(strict_types=1);

namespace McpLoupe;

/** Explains each case in which the SDK drops an event, to those who have a listener that would have run. */
final class Notes
{
    public static function stateless(Flow $flow): void
    {
        if (Tracer::get()->hasListenerFor('request', 'response', 'error', 'notification')) {
            $text = 'No listener ran: the PHP SDK dispatches no protocol events on 2026-07-28.';
            $flow->send('note', ['text' => $text, 'reconnect' => '2025-11-25']);
        }
    }

    public static function suspended(Flow $flow): void
    {
        if (Tracer::get()->hasListenerFor('response', 'error')) {
            $text = 'The PHP SDK dispatches no ResponseEvent or ErrorEvent once a handler has sent the client '
                . 'a request or a notification, such as progress or a log message (php-sdk#386).';
            $flow->send('note', ['text' => $text]);
        }
    }

    public static function listenerThrew(Flow $flow, object $event): void
    {
        if (Events::name($event) === 'request') {
            $text = 'The PHP SDK dispatches no ErrorEvent when a RequestEvent listener throws, '
                . 'and does not send the exception to the client. Up to 0.7.1, an uncaught one ends the script.';
            $flow->send('note', ['text' => $text]);
        }
    }

    public static function refused(Flow $flow): void
    {
        if (Tracer::get()->hasListenerFor('request', 'error', 'notification')) {
            $text = 'No listener ran: the PHP SDK dispatches no event for an unknown method, '
                . 'an invalid message or a missing session.';
            $flow->send('note', ['text' => $text]);
        }
    }
}
