void callee(void);

void caller(void)
{
    callee();
}
