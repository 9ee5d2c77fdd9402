<?php

declare(strict_types=1);

namespace McpLoupe;

/** Runs changed source under the name of its file, which eval cannot do. OPcache never stores a filtered file. */
final class SourceFilter extends \php_user_filter
{
    private static string $source = '';

    public static function run(string $file, string $source): void
    {
        if (!in_array('mcploupe', stream_get_filters(), true)) {
            stream_filter_register('mcploupe', self::class);
        }
        self::$source = $source;
        require "php://filter/read=mcploupe/resource=$file";
    }

    /**
     * @param resource $in
     * @param resource $out
     * @param int $consumed
     */
    public function filter($in, $out, &$consumed, bool $closing): int
    {
        while ($bucket = stream_bucket_make_writeable($in)) {
            $consumed += $bucket->datalen;
            $bucket->data = self::$source;
            self::$source = '';
            stream_bucket_append($out, $bucket);
        }
        return PSFS_PASS_ON;
    }
}
