int first(void)
{
    static int count;
    return __atomic_fetch_add(&count, 1, __ATOMIC_SEQ_CST);
}

int second(void)
{
    static int count;
    return __atomic_fetch_add(&count, 1, __ATOMIC_SEQ_CST);
}

int third(void)
{
    static int count;
    return __atomic_fetch_add(&count, 1, __ATOMIC_SEQ_CST);
}
