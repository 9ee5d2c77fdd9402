<?php

declare(strict_types=1);

namespace McpLoupe;

/** Finds the setting that the tracer's .ini file replaced. Like the entry file, this must parse on PHP 7. */
final class UserSettings
{
    /** Returns the file that a setting would name without ours, or '' if there is none or it still applies. */
    public static function replacedFile(string $setting, string $ours): string
    {
        if (realpath((string) ini_get($setting)) !== $ours) {
            return '';
        }
        $scanned = explode(",\n", trim((string) php_ini_scanned_files()));
        $files = array_merge([(string) php_ini_loaded_file()], $scanned);
        foreach (array_reverse($files) as $file) {
            $value = self::valueIn($file, $setting);
            if ($value !== null && basename($value) !== basename($ours)) {
                return $value;
            }
        }
        return '';
    }

    private static function valueIn(string $file, string $setting): ?string
    {
        $text = @is_readable($file) ? (string) file_get_contents($file) : '';
        // A [PATH=] or [HOST=] section and all that follows it applies only to some scripts.
        $text = preg_split('/^\[(PATH|HOST)=/mi', $text)[0];
        if (!preg_match_all('/^\h*' . preg_quote($setting) . '\h*=.*/m', $text, $lines)) {
            return null;
        }
        $settings = @parse_ini_string(implode("\n", $lines[0]));
        return $settings[$setting] ?? null;
    }
}
