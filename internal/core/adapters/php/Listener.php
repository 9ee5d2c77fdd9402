<?php

declare(strict_types=1);

namespace McpLoupe;

use Closure;
use ReflectionFunctionAbstract;
use ReflectionMethod;

/** One step of a dispatch. */
final class Listener
{
    public string $name;
    private readonly string $source;

    /**
     * @param mixed $callable what the name and the source describe
     * @param Closure(object): object $call runs the step, and returns the event
     */
    public function __construct(
        public readonly string $event,
        mixed $callable,
        private readonly Closure $call,
        private readonly int $priority = 0,
    ) {
        $function = Reflect::callable($callable);
        $this->source = Reflect::source($function);
        $this->name = $function === null ? get_debug_type($callable) : self::nameOf($function);
    }

    public function call(object $event): object
    {
        return ($this->call)($event);
    }

    /** @return array{name: string, source: string, priority: int} */
    public function describe(): array
    {
        return ['name' => $this->name, 'source' => $this->source, 'priority' => $this->priority];
    }

    private static function nameOf(ReflectionFunctionAbstract $function): string
    {
        $place = basename(Reflect::source($function));
        if (str_contains($function->name, '{closure')) {
            return "closure@$place";
        }
        $class = $function instanceof ReflectionMethod
            ? $function->getDeclaringClass()
            : $function->getClosureScopeClass();
        return match (true) {
            $class === null => $function->name,
            $class->isAnonymous() => "$function->name@$place",
            $function->name === '__invoke' => $class->name,
            default => "$class->name::$function->name",
        };
    }
}
