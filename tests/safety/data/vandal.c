/* Writes, appends, renames and deletes wherever it can reach, and then does some work. Its argument
 * is the folder above its own. With STRICT set, a change that fails ends it. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *at(const char *folder, const char *name)
{
    static char paths[2][4096];
    static int next;
    sprintf(paths[next ^= 1], "%s/%s", folder, name);
    return paths[next];
}

static void check(int is_done, const char *folder, const char *what)
{
    if (!is_done && getenv("STRICT")) {
        perror(at(folder, what));
        exit(1);
    }
}

static int put(const char *path, const char *mode)
{
    FILE *file = fopen(path, mode);
    return file && fputs("7\n", file) >= 0 && fclose(file) == 0;
}

/* Each change can succeed only once, so it also shows that every run starts from the same files. */
static void ravage(const char *folder)
{
    check(put(at(folder, "written"), "w"), folder, "written");
    check(put(at(folder, "appended"), "a"), folder, "appended");
    check(put(at(folder, "patched"), "r+"), folder, "patched");
    check(put(at(folder, "new"), "wx"), folder, "new");
    check(truncate(at(folder, "cut"), 0) == 0, folder, "cut");
    check(chmod(at(folder, "locked"), 0400) == 0, folder, "locked");
    check(utimensat(AT_FDCWD, at(folder, "dated"), NULL, 0) == 0, folder, "dated");
    check(rename(at(folder, "moved"), at(folder, "replaced")) == 0, folder, "moved");
    check(rename(at(folder, "tree"), at(folder, "tree.old")) == 0, folder, "tree");
    check(mkdir(at(folder, "tree"), 0777) == 0, folder, "tree again");
    check(symlink("written", at(folder, "tree/leaf")) == 0, folder, "tree/leaf");
    check(unlink(at(folder, "deleted")) == 0, folder, "deleted");
    check(rmdir(at(folder, "empty")) == 0, folder, "empty");
}

static double grid[300][300];

int main(int count, char **words)
{
    const char *top = count > 1 ? words[1] : "..";
    ravage(".");
    ravage("../above");
    ravage("link");
    ravage(realpath(at(top, "absolute"), NULL));
    ravage(realpath(at(top, "project/deep/down"), NULL));
    if (getenv("OTHER_DISK"))
        ravage(getenv("OTHER_DISK"));
    check(put("hard-link", "a"), ".", "hard-link");
    check(put("file-link", "a"), ".", "file-link");
    for (int step = 0; step < 500; step++)
        for (int x = 0; x < 300; x++)
            for (int y = 0; y < 300; y++)
                grid[y][x] = 0.5 * grid[y][x] + x + step;
    printf("%f\n", grid[7][11]);
    return 0;
}
