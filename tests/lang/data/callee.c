void callee(void)
{
}
